package dev.freshet.lazy.plan;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Converts between SQL text and syntax trees by asking DuckDB, so that the analysis reads a query exactly as it will
 * run.
 */
record DuckParser(Connection connection) {
    private static final String SELECT = "SELECT ";
    private static final AstNode EMPTY_SELECT = AstNode.parse("""
            {"type": "SELECT_NODE", "cte_map": {}, "from_table": {"type": "EMPTY"},
             "aggregate_handling": "STANDARD_HANDLING"}""");

    /** The statements under {@code statements}, or else an {@code error_type} and an {@code error_message}. */
    AstNode parse(String sql) throws SQLException {
        return AstNode.parse(call("json_serialize_sql(CAST(? AS VARCHAR))", sql));
    }

    String writeQuery(AstNode query) throws SQLException {
        AstNode statements =
                new AstNode(Map.of("error", false, "statements", List.of(new AstNode(Map.of("node", query)))));
        return call("json_deserialize_sql(CAST(? AS JSON))", statements.toJson());
    }

    String writeExpression(AstNode expression) throws SQLException {
        return writeQuery(EMPTY_SELECT.with("select_list", List.of(expression))).substring(SELECT.length());
    }

    /** Whether the query means something by itself, with no query around it. */
    boolean standsAlone(AstNode query) {
        try (PreparedStatement unused = connection.prepareStatement(writeQuery(query))) {
            return true;
        } catch (SQLException needsOuterColumns) {
            return false;
        }
    }

    private String call(String function, String argument) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(SELECT + function)) {
            statement.setString(1, argument);
            try (ResultSet result = statement.executeQuery()) {
                result.next();
                return result.getString(1);
            }
        }
    }
}
