/** Rows posted to webhooks at least once. They wait on disk, so a webhook and the warehouse never wait for each other. */
@NullMarked
package dev.freshet.adsa.alerts;

import org.jspecify.annotations.NullMarked;
