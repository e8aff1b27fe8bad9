/*-------------------------------------------------------------------------
 * role.h
 *	  Who owns a relation, and running as that role.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ROLE_H
#define PREPARE_ROLE_H

extern Oid relation_owner(Oid relation);
extern void require_owner(Oid relation);

/* What leave_role() restores */
typedef struct RoleScope
{
	Oid user;
	int security_context;
	int guc_level;
} RoleScope;

/* The role runs under the limits of REFRESH MATERIALIZED VIEW. */
extern RoleScope become_role(Oid role);
extern RoleScope become_owner(Oid relation);
extern void leave_role(RoleScope scope);

#endif
