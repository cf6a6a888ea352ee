/**
 * The tokenizer for all the SQL that Freshet reads itself: a pipeline's expressions and views, and the statements in a
 * MySQL binary log.
 *
 * <p>{@link dev.freshet.pipeline.sql.SqlTokenizer} cuts text into {@link dev.freshet.pipeline.sql.SqlToken}s by the
 * rules of one dialect. It refuses nothing, because each reader has its own idea of what is wrong and how to say so.
 */
@NullMarked
package dev.freshet.pipeline.sql;

import org.jspecify.annotations.NullMarked;
