/**
 * What runs beside live sources. A {@link dev.freshet.connectors.agent.Connector} only reads; the {@link
 * dev.freshet.connectors.agent.Agent} gives it a thread, a line to the staging area, and another try after an outage.
 */
@NullMarked
package dev.freshet.connectors.agent;

import org.jspecify.annotations.NullMarked;
