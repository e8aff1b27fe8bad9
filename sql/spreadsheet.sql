-- A table loaded from a spreadsheet's CSV, as it was saved, can be cleaned
\pset null '(null)'
SET DateStyle = ISO;
CREATE TEMP TABLE saved (" Order ID " text, "CUSTOMER" text, "Amount " text, "Order Date" text);
COPY saved FROM STDIN (FORMAT csv, DELIMITER ';', HEADER);
 Order ID ;CUSTOMER;Amount ;Order Date
1; Zoé ;1 234,50;05/07/2024
;;;
2;"Li; Wei";-0,5;5 juillet 2024
 ; ;"";
3;Al;;2024-07-05
4;Bo;n/a;5.7.24
\.

-- a name's case need not match, and a padded one is suggested
SELECT prepare.sql('saved', prepare.step('ColumnCopier', '{"inputColumn": "Amount", "outputColumn": "copy"}'));

SELECT try('saved', $$[
    {"type": "ColumnRenamer", "params": {"renamings": [
        {"from": " Order ID ", "to": "id"}, {"from": "customer", "to": "customer"},
        {"from": "Amount ", "to": "amount"}, {"from": "order date", "to": "day"}]}},
    {"type": "StringTransformer", "params": {"appliesTo": "ALL", "mode": "TRIM"}},
    {"type": "FilterOnCustomFormula", "params": {"action": "REMOVE_ROW", "expression": "isBlank(concat(id, customer, amount, day))"}},
    {"type": "NumericalFormatConverter", "params": {"columns": ["amount"], "inFormat": "FR", "outFormat": "RAW"}},
    {"type": "Cast", "params": {"columns": ["amount"], "to": "numeric(8, 2)", "onInvalid": "empty"}},
    {"type": "Cast", "params": {"columns": ["id"], "to": "auto"}},
    {"type": "DateParser", "params": {"columns": ["day"], "lang": "fr_FR", "outType": {"type": "dateonly"},
        "formats": ["dd/MM/yyyy", "d MMMM yyyy", "yyyy-MM-dd", "d.M.yy"]}}]$$), columns_of('result');
SELECT * FROM result ORDER BY id;
