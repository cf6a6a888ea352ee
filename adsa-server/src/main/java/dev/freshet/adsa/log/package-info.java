/**
 * The staging log, which holds every sender's blocks once each and in one durable order. The engine is a function of
 * it.
 *
 * <p>Connections offer blocks to a {@code BlockIntake}, and the {@code IntakeThread} runs those calls in batches. For
 * each block, {@code DuplicateBlockFilter} drops what the {@code SenderState} in the {@code SenderTable} has already
 * received. {@code LogAppender} appends the rest, syncs once for the batch, and only then acknowledges.
 * {@code StagingLog} puts these parts together, and hands out a {@code LogReader} to the engine. What has been loaded
 * comes back through {@code LogFeedback}.
 *
 * <p>{@code GatewayRelay} uses the same thread, table and filter, but appends to a Kafka topic in place of a log.
 */
@NullMarked
package dev.freshet.adsa.log;

import org.jspecify.annotations.NullMarked;
