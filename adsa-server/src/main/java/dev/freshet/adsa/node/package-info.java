/**
 * The part of the server that lasts as long as the process. {@code StagingArea} holds the data folder, the log and
 * the {@code SenderPort}, and has one {@code PlanLifetime} at a time, which waits for the warehouse and starts the
 * plan's runtime. {@code UncheckedEntries} guards the rows that are taken during that wait.
 *
 * <p>{@code ServiceApi} serves the HTTP routes. {@code SourceRoute} takes posted rows, and {@code ChangeRoute}
 * swaps the plan. The three request records are what {@code apply}, {@code replay} and {@code reconcile} ask of a
 * running or a stopped service. {@code KafkaGateway} is a node with a topic in place of a log and a plan.
 */
@NullMarked
package dev.freshet.adsa.node;

import org.jspecify.annotations.NullMarked;
