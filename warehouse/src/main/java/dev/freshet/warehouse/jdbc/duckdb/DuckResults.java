package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.jdbc.dialect.ResultReader;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads the result of any DuckDB as the embedded warehouse's is read, so that all commands print alike. */
public final class DuckResults {
    private DuckResults() {}

    public static void read(ResultSet result, ResultSink sink) throws SQLException {
        ResultReader.read(result, DuckQueries::map, sink);
    }
}
