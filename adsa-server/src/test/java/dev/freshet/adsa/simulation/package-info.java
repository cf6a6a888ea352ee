/**
 * The whole path on one thread, under faults that a seed picks. Start at {@link dev.freshet.adsa.simulation.Simulation};
 * docs/internals/fault-tests.md says what is real and what is modelled.
 */
package dev.freshet.adsa.simulation;
