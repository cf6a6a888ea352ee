/**
 * Steady states of single queues ({@link dev.freshet.queueing.Station}) and of open networks of them ({@link
 * dev.freshet.queueing.JacksonNetwork}). Rates and times share any one unit. A wrong parameter is an {@link
 * IllegalArgumentException} whose message is fit for users.
 */
@NullMarked
package dev.freshet.queueing;

import org.jspecify.annotations.NullMarked;
