/**
 * Slowly changing dimensions. {@code DimensionStep} plans one, and {@code DimensionOperator} turns the changes of its
 * input into changes of {@code MemberVersion}s, which {@code MemberStore} keeps. {@code DimensionAttributes} knows
 * which columns open a version, and {@code ChangeTimes} and {@code EffectiveTimes} decide when a change takes effect.
 * {@code SurrogateKeys} is shared with the lookups that infer members, and {@code InferredMembers} adds their
 * placeholder rows. {@code AdoptedVersions} reads an existing table, and {@code OpenEnd} marks its open versions.
 */
@NullMarked
package dev.freshet.engine.operators.dimension;

import org.jspecify.annotations.NullMarked;
