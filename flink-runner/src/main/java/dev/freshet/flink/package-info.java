/**
 * A pipeline as a job of Apache Flink: one reader, a keyed operator for each stage of the plan, and one committer.
 * {@code PipelineJob} shows them put together.
 */
@NullMarked
package dev.freshet.flink;

import org.jspecify.annotations.NullMarked;
