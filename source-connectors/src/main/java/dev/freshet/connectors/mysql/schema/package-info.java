/**
 * A source table's columns, and how they change. {@code SourceTable} is what the catalog says now, and a
 * {@code ColumnLayout} is what was true at one place in the binlog. {@code LoggedStatement} reads DDL into a
 * {@code ColumnChange} for each clause, from which {@code LayoutForecast} works out the layouts in between. Where that
 * is not certain, {@code TableInDoubt} is thrown.
 */
@NullMarked
package dev.freshet.connectors.mysql.schema;

import org.jspecify.annotations.NullMarked;
