/**
 * Measures a running plan for the queue model. {@code FlowMeter} follows each {@code BlockArrival} through a {@code
 * GroupTrace} to its commit, and sums each {@code TalliedFigure} into the {@code MeterTallies} of a one-second
 * {@code MeterSlice}. The recent slices make a {@code ModelFit}, which {@code FitKeeper} saves in the data folder.
 */
@NullMarked
package dev.freshet.adsa.meter;

import org.jspecify.annotations.NullMarked;
