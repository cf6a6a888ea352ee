/**
 * The protocol of claim, stage and commit, with no transport.
 *
 * <p>A loader calls a {@link LoadTarget}. At the warehouse's end, {@link WarehouseTarget} checks that both ends mean the same tables, keeps the {@link StagedParts} until their commit, and passes them to the database. {@link WarehouseClient} adds views and queries. {@link LocalClient} implements it within a process, and the table services' client over the network.
 */
@NullMarked
package dev.freshet.warehouse.protocol;

import org.jspecify.annotations.NullMarked;
