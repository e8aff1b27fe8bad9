/*-------------------------------------------------------------------------
 * role.c
 *	  Who owns a relation, and running as that role.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/objectaddress.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "catalog/role.h"
#include "util/query.h"

void
require_owner(Oid relation)
{
	if (!relation_ownercheck(relation, GetUserId()))
		aclcheck_error(ACLCHECK_NOT_OWNER, get_relkind_objtype(get_rel_relkind(relation)),
					   get_rel_name(relation));
}

Oid
relation_owner(Oid relid)
{
	Relation relation = relation_open(relid, AccessShareLock);
	Oid owner = relation->rd_rel->relowner;

	relation_close(relation, NoLock);
	return owner;
}

/* An error needs no cleanup: aborting a transaction restores both user and settings. */
RoleScope
become_role(Oid role)
{
	RoleScope scope;

	GetUserIdAndSecContext(&scope.user, &scope.security_context);
	SetUserIdAndSecContext(role, scope.security_context | SECURITY_RESTRICTED_OPERATION);

	/* A lesser role must not choose what the names in the role's functions mean. */
	scope.guc_level =
		has_privs_of_role(scope.user, role) ? NewGUCNestLevel() : restrict_search_path();
	return scope;
}

RoleScope
become_owner(Oid relation)
{
	return become_role(relation_owner(relation));
}

void
leave_role(RoleScope scope)
{
	AtEOXact_GUC(false, scope.guc_level);
	SetUserIdAndSecContext(scope.user, scope.security_context);
}
