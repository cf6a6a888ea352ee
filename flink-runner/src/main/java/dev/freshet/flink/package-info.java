/**
 * A pipeline as a job of Apache Flink. {@code PipelineJob} builds the graph from a {@code JobSpec}: one
 * {@code InputReader}, a {@code StageOperator} for each stage of the plan, and one {@code CommitterOperator}, whose
 * {@code JobLoader} commits once a checkpoint is complete.
 *
 * <p>{@code ClusterMain} submits the job to a user's cluster, and {@code EmbeddedMain} runs it on a
 * {@code LocalCluster}. Either way, {@code JobWatcher} prints the {@code JobReport} that the {@code JobReporter}
 * collects.
 */
@NullMarked
package dev.freshet.flink;

import org.jspecify.annotations.NullMarked;
