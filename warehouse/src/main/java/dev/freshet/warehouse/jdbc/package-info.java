/**
 * The warehouse over JDBC. All SQL here and in {@code catalog}, {@code write} and {@code view} is the same in every database; the rest comes from the dialect that the {@link DialectRegistry} finds for the URL.
 *
 * <p>{@link JdbcWarehouse} gives each commit group a {@link GroupCommitter}, which moves the position and writes the parts in one transaction. {@link JdbcRemodeling} alters and refills tables, and ends a change of plan with a {@link ChangeSettler}. {@link WarehouseSurvey} checks a database without writing to it.
 */
@NullMarked
package dev.freshet.warehouse.jdbc;

import org.jspecify.annotations.NullMarked;
