/** How wrong the queue model's forecasts are on a running system, and what measuring for them costs. */
@NullMarked
package dev.freshet.experiments.forecast;

import org.jspecify.annotations.NullMarked;
