/**
 * The web services: one for each table, and one for the warehouse as a whole.
 *
 * <p>{@link dev.freshet.services.TableServices} starts them on the HTTP server. {@code ServiceRoutes} looks up each
 * request's {@code SoapService} in the {@code ServiceDirectory}, and either returns its {@code WsdlDocument} or passes
 * the call through its {@code SoapEndpoint}, where Metro decodes it. A {@code TableService} takes parts and {@code
 * TypedRows}. The {@code WarehouseService} claims, commits and queries, and leaves changes of tables to the {@code
 * RemodelingService}.
 */
@NullMarked
package dev.freshet.services;

import org.jspecify.annotations.NullMarked;
