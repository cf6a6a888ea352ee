/**
 * What runs beside live sources. A {@link dev.freshet.connectors.agent.SourceConnector} only reads; the {@link
 * dev.freshet.connectors.agent.ConnectorAgent} gives it a thread, a line to the staging area, and another try after an outage.
 */
@NullMarked
package dev.freshet.connectors.agent;

import org.jspecify.annotations.NullMarked;
