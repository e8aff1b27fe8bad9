/*-------------------------------------------------------------------------
 * interpreter.h
 *	  Starts the Python runtime, and holds its settings.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_INTERPRETER_H
#define PREPARE_INTERPRETER_H

#define PYTHON_LANGUAGE "plpython3u"

/* In megabytes */
extern int python_max_input;

extern void interpreter_define_settings(void);

/* Loads the runtime if this connection has not, and brings its path up to date. */
extern void interpreter_start(void);

/* Raises an error if the source of a library is not valid Python. */
extern void interpreter_check_library(const char *name, const char *source);

#endif
