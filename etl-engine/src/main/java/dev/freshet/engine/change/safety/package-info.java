/**
 * Judges whether an edit of the pipeline is safe, from the two plans alone. Start at {@code EditSafetyCheck}.
 *
 * <p>{@code StepProvenance} fingerprints where each node's rows and columns come from, and {@code PlanComparison} holds
 * that for both plans. {@code SourceEditRules}, {@code StepEditRules} and {@code DimensionEditRules} give each node a
 * {@code StepChange}, and {@code TableChange} says whether a table's rows stay right. {@code BackfillPlanner} finds a
 * {@code BackfillSource} for all rows that must be computed again. The result is a {@code PlanChange}, which {@code
 * ChangeDescription} puts into words. If the edit needs more than the {@code ChangePermissions} allow, {@code
 * EditRefusals} names the command that would do.
 */
@NullMarked
package dev.freshet.engine.change.safety;

import org.jspecify.annotations.NullMarked;
