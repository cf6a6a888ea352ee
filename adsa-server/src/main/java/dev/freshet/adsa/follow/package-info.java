/**
 * The three ways to read a plan's live sources, whose connectors {@code SourceConnectors} makes in the {@code
 * CopyOrder}. {@code ReplanningAgent} runs apart from the server, and keeps its {@code AgentPlan} in step with the
 * server's. {@code EmbeddedAgent} runs within the server. {@code LiveCatchUp} reads up to the present and ends.
 */
@NullMarked
package dev.freshet.adsa.follow;

import org.jspecify.annotations.NullMarked;
