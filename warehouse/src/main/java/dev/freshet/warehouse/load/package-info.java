/**
 * Both ends of the stage and commit protocol, with no transport between them. A {@link
 * dev.freshet.warehouse.load.GroupLoader} folds a group's changes into parts and commits; a {@link
 * dev.freshet.warehouse.protocol.WarehouseTarget} holds the parts until their commit and hands them to the database.
 */
@NullMarked
package dev.freshet.warehouse.load;

import org.jspecify.annotations.NullMarked;
