-- A typical cleaning recipe against safe hand-written SQL.
\ir data/cleaning.sql

CALL compare('cleaning: trim, lower, number, date, regex', :'cleaning_source', :'cleaning_script',
             'hand-written SQL', :'cleaning_sql', 5);
