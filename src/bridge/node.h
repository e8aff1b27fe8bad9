/*-------------------------------------------------------------------------
 * node.h
 *	  The plan node that runs a Python step on batches of rows.
 *
 * Its one child computes the step's arguments and the columns that pass by.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NODE_H
#define PREPARE_NODE_H

#include "nodes/extensible.h"

#include "compat.h"

#define NODE_NAME "Python Step"

/* custom_private */
enum
{
	PRIVATE_FUNCTION,  /* Const */
	PRIVATE_SIGNATURE, /* Const */
	PRIVATE_CELLS,	   /* the child's columns that are inputs and keys */
	PRIVATE_COLUMNS,   /* for each column out, the child's column, or RESULT_COLUMN */
	PRIVATE_IS_ROWWISE,
};

constexpr int RESULT_COLUMN = -1;

/* custom_exprs holds apply()'s first argument, then the other tables. */

extern const CustomScanMethods python_scan_methods;

/* In node_plan.c and physical_order.c */
extern void python_node_install(void);
extern void physical_order_install(void);

#endif
