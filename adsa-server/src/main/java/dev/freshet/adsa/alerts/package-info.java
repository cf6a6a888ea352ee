/**
 * Rows posted to webhooks at least once. A {@code WebhookAlert} writes them to its {@code AlertOutbox} on disk, so
 * that a webhook and the warehouse never wait for each other, and its {@code WebhookClient} posts them from there.
 */
@NullMarked
package dev.freshet.adsa.alerts;

import org.jspecify.annotations.NullMarked;
