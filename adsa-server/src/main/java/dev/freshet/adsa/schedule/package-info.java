/**
 * Decides which commit or refresh runs next, and on which connection, so as to keep priority-weighted staleness low.
 * It has no threads and reads time from a clock that it is given, so the service and a simulation run the same code.
 * All times are nanoseconds of that clock.
 *
 * <p>The model is that of Pandit and Deshpande, <i>Multitrack Algorithm for Updating Streaming Data Warehouses</i>.
 */
@NullMarked
package dev.freshet.adsa.schedule;

import org.jspecify.annotations.NullMarked;
