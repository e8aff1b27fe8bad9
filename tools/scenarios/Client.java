import java.sql.*;
import java.util.StringJoiner;

/** Reads the view of clients.sql as a BI tool would. client.py does the same through ODBC. */
class Client {
    public static void main(String[] args) throws SQLException {
        try (Connection db = DriverManager.getConnection(args[0], null, System.getenv("PGPASSWORD"))) {
            describe(db);
            queryWithParameters(db);
            db.setAutoCommit(false);
            fetchInPieces(db);
            System.out.println("source " + refusal(db, "SELECT * FROM sales"));
            System.out.println("delete " + refusal(db, "DELETE FROM report"));
        }
    }

    static ResultSet next(ResultSet rows) throws SQLException {
        rows.next();
        return rows;
    }

    static void describe(Connection db) throws SQLException {
        DatabaseMetaData catalog = db.getMetaData();
        ResultSet table = next(catalog.getTables(null, "public", "report", null));
        System.out.println("listed as " + table.getString("TABLE_TYPE"));

        StringJoiner names = new StringJoiner(", ", "columns ", "");
        for (ResultSet column = catalog.getColumns(null, "public", "report", "%"); column.next(); )
            names.add(column.getString("COLUMN_NAME") + " " + column.getString("TYPE_NAME"));
        System.out.println(names);

        ResultSetMetaData price = db.prepareStatement("SELECT price FROM report").getMetaData();
        System.out.printf("price has %d digits and scale %d%n", price.getPrecision(1), price.getScale(1));
    }

    /** The driver moves to a named statement and binary results at the fifth execution. */
    static void queryWithParameters(Connection db) throws SQLException {
        PreparedStatement query = db.prepareStatement("SELECT * FROM report WHERE id = ? AND initials = ?");
        StringJoiner found = new StringJoiner(", ", "parameters ", "");
        StringJoiner values = new StringJoiner("|", "values ", "");
        for (int id = 1; id <= 8; id++) {
            query.setInt(1, id);
            query.setString(2, "ZM");
            ResultSet row = next(query.executeQuery());
            found.add(row.getLong("n") + " " + row.getString("initials"));
            if (id == 7)
                for (String column : new String[] {"name", "price", "sold", "total", "n"})
                    values.add(row.getObject(column).toString());
        }
        System.out.println(found);
        System.out.println(values);
    }

    static ResultSet cursor(Connection db, int fetchSize) throws SQLException {
        Statement statement = db.createStatement();
        statement.setFetchSize(fetchSize);
        return statement.executeQuery("SELECT id, n FROM report");
    }

    /** Each cursor must have its own state of the counting step. */
    static void fetchInPieces(Connection db) throws SQLException {
        ResultSet[] cursors = {cursor(db, 7), cursor(db, 1000)};
        int[] counts = {0, 0};
        boolean inOrder = true;
        for (int turn = 0; cursors[turn % 2].next(); turn++)
            inOrder &= cursors[turn % 2].getLong("n") == ++counts[turn % 2];
        System.out.printf("two cursors %d %d rows, numbered %s%n",
                counts[0], counts[1], inOrder ? "in order" : "wrongly");

        next(cursor(db, 7));
        db.rollback();
        System.out.println("after an unfinished cursor " + next(cursor(db, 7)).getLong("n"));
        db.commit();
    }

    static String refusal(Connection db, String sql) throws SQLException {
        try {
            db.createStatement().execute(sql);
            return "allowed";
        } catch (SQLException error) {
            return error.getSQLState();
        } finally {
            db.rollback();
        }
    }
}
