-- The walk-through of the three modes, and the iris example
\set ECHO none
\i examples/python_modes.sql
\set folder results
\i examples/iris.sql
\! head -c 4 results/iris_matrix.png | tail -c 3 && head -c 4 results/iris_lines.png | tail -c 3 && echo
DROP SCHEMA iris CASCADE;
