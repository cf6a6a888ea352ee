/** What experiments share: test data, processes and the summing up of runs. */
@NullMarked
package dev.freshet.experiments.rig;

import org.jspecify.annotations.NullMarked;
