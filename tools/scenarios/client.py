"""Reads the view of clients.sql as a BI tool would. Client.java does the same with JDBC."""

import os
import sys

import pyodbc

ALL_ROWS = "SELECT id, n FROM report"


def describe(db: pyodbc.Connection) -> None:
    print("listed as", db.cursor().tables("report").fetchall()[0].table_type)
    columns = db.cursor().columns("report").fetchall()
    print("columns", ", ".join(f"{c.column_name} {c.type_name}" for c in columns))
    price = db.execute("SELECT price FROM report LIMIT 0").description[0]
    print(f"price has {price[4]} digits and scale {price[5]}")


def query_with_parameters(db: pyodbc.Connection) -> None:
    cursor = db.cursor()
    query = "SELECT * FROM report WHERE id = ? AND initials = ?"
    rows = [cursor.execute(query, key, "ZM").fetchall()[0] for key in range(1, 9)]
    print("parameters", ", ".join(f"{row.n} {row.initials}" for row in rows))
    row = rows[6]
    print(f"values {row.name}|{row.price}|{row.sold}|{row.total}|{row.n}")


def fetch_in_pieces(db: pyodbc.Connection) -> None:
    """Each cursor must have its own state of the counting step."""
    pairs = [(a.n, b.n) for a, b in zip(db.execute(ALL_ROWS), db.execute(ALL_ROWS))]
    in_order = all(pair == (n, n) for n, pair in enumerate(pairs, 1))
    count = len(pairs)
    print(
        f"two cursors {count} {count} rows, numbered", "in order" if in_order else "wrongly"
    )

    unfinished = db.execute(ALL_ROWS)
    unfinished.fetchone()
    db.rollback()
    print("after an unfinished cursor", db.execute(ALL_ROWS).fetchall()[0].n)
    db.commit()


def refusal(db: pyodbc.Connection, sql: str) -> str:
    try:
        db.execute(sql)
    except pyodbc.Error as error:
        return str(error.args[0])
    finally:
        db.rollback()
    return "allowed"


def main() -> None:
    db = pyodbc.connect(f"{sys.argv[1]};PWD={os.environ['PGPASSWORD']}", autocommit=False)
    describe(db)
    query_with_parameters(db)
    db.commit()
    fetch_in_pieces(db)
    print("source", refusal(db, "SELECT * FROM sales"))
    print("delete", refusal(db, "DELETE FROM report"))


if __name__ == "__main__":
    main()
