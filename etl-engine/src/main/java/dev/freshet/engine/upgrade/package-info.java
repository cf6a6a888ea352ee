/**
 * All that the engine needs only because of what the first release stored. {@link
 * dev.freshet.engine.upgrade.FirstReleaseMigration} turns that release's record of a plan into today's. Its defaults
 * that have since been corrected are spelled out by {@link dev.freshet.engine.upgrade.FormerDefault}, which makes its
 * plan an ordinary old plan. {@link dev.freshet.engine.upgrade.CorrectedDefaults} says which steps then differ, and whether
 * their totals would drift.
 */
@NullMarked
package dev.freshet.engine.upgrade;

import org.jspecify.annotations.NullMarked;
