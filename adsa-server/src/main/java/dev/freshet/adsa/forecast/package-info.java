/**
 * From measurement to forecast. The {@link dev.freshet.adsa.meter.FlowMeter} watches a running staging area, and gives a
 * {@link dev.freshet.adsa.meter.ModelFit}; the {@link dev.freshet.adsa.forecast.Predictor} turns that into the queue
 * model's terms, and answers questions about other loads.
 */
@NullMarked
package dev.freshet.adsa.forecast;

import org.jspecify.annotations.NullMarked;
