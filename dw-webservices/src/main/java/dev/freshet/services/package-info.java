/**
 * The web services: one for each table and one for the warehouse as a whole, and their client.
 *
 * <p>Metro runs both ends, through its provider and dispatch interfaces. Messages are read and written as XML streams,
 * because a table's columns are known only at run time, and there are no classes to bind them to.
 */
@NullMarked
package dev.freshet.services;

import org.jspecify.annotations.NullMarked;
