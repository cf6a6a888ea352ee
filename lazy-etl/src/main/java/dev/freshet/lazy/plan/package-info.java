/** Proves, on the syntax tree from DuckDB's own parser, which records cannot matter to a query. */
@NullMarked
package dev.freshet.lazy.plan;

import org.jspecify.annotations.NullMarked;
