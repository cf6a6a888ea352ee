/**
 * Proves which records cannot matter to a query, on the syntax tree from DuckDB's own parser.
 *
 * <p>{@code DuckParser} turns SQL into {@code AstNode}s, and a {@code ParsedQuery} holds one checked statement.
 * {@code PredicatePushdown} finds each {@code TableScan} in it, and carries conditions down to the scans as
 * {@code ScanTerms}, resolving names in a {@code RelationScope}. {@code MetadataFilter} weakens a condition on rows to
 * one on their record's metadata, with the help of {@code TermBounds}. {@code ProbeWriter} joins those into a probe:
 * the query on metadata that picks a scan's records.
 */
@NullMarked
package dev.freshet.lazy.plan;

import org.jspecify.annotations.NullMarked;
