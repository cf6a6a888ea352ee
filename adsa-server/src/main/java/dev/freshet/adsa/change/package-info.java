/**
 * How a data folder gets its plan, and moves to another. {@code PlanRecord} stores the plan that the log was
 * written under. Given a {@code PlanChangeOrder}, {@code PlanChangePreparer} makes all that the new plan needs,
 * from a {@code TableSnapshot} of each table that it reads and into {@code ShadowTables}. It leaves a {@code
 * PendingChange}, which one log entry commits and which is then moved into place. {@code TableAdopter} gives a
 * first plan the rows of existing tables.
 */
@NullMarked
package dev.freshet.adsa.change;

import org.jspecify.annotations.NullMarked;
