/**
 * Where a pipeline runs, and how commands find it there. A {@code Deployment} is a plan with its {@code DataFolder}
 * and its warehouse. {@code HostedServices} opens that warehouse and its table services, and {@code ListenPolicy}
 * says which addresses may be listened on. {@code RunningServices} lists a user's servers, {@code ServiceClient}
 * calls one, and {@code WarehouseReader} reads the warehouse whether or not one runs.
 */
@NullMarked
package dev.freshet.adsa.deploy;

import org.jspecify.annotations.NullMarked;
