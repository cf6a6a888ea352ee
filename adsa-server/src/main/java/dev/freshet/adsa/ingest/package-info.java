/**
 * Where senders connect. {@code IngestServer} gives each {@code SenderSocket} a {@code SenderSession} of the {@code
 * IngestProtocol}. A session is let in by {@code IngestSecurity}, is metered by the {@code CreditPool}, and offers
 * the log only blocks that pass its {@code BlockValidator}. When the plan is swapped, it stays open if all that it
 * has sent would still pass.
 */
@NullMarked
package dev.freshet.adsa.ingest;

import org.jspecify.annotations.NullMarked;
