/**
 * Keeps a file that was edited from doubling the rows of a source with no key. A {@link
 * dev.freshet.connectors.resend.RowRecorder} notes the rows as they are sent, {@link
 * dev.freshet.connectors.resend.RewrittenContent} compares a changed file with them, and a {@link
 * dev.freshet.connectors.resend.MendPlan} picks the rows that are missing.
 */
@NullMarked
package dev.freshet.connectors.resend;

import org.jspecify.annotations.NullMarked;
