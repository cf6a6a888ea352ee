/** What a source sends and the log keeps: changes grouped by source, and the rows that were refused. */
@NullMarked
package dev.freshet.records.block;

import org.jspecify.annotations.NullMarked;
