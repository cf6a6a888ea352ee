/**
 * Holds a sender's changes to their source's columns before any operator sees them. {@code ChangeAdmission} converts
 * each column, rejects the rows that {@code DomainViolations} finds, and has {@code UnchangedValues} translate the
 * values that an update leaves as they are. {@code SourceGate} offers the same to the Flink runner.
 */
@NullMarked
package dev.freshet.engine.flow.admission;

import org.jspecify.annotations.NullMarked;
