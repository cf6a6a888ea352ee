/** The experiments of <i>ETL Queues for Active Data Warehousing</i>, and two from its future work, on Freshet. */
@NullMarked
package dev.freshet.experiments.paper;

import org.jspecify.annotations.NullMarked;
