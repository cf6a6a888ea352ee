/**
 * Starts a data folder beside tables that already have rows. {@code FolderRecovery} makes a lost folder again, and
 * {@code FirstAdoption} precedes a first start that adopts a followed table with no key. Both use {@code
 * SourceRecovery}, which gives live sources their cursors without doubling their rows.
 */
@NullMarked
package dev.freshet.adsa.restore;

import org.jspecify.annotations.NullMarked;
