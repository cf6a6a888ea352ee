/**
 * The update scheduler at work. It gives commits and the refreshes of views their turns at the warehouse, and knows
 * how fresh each table and view is, from the sources' progress and the loaders'.
 */
@NullMarked
package dev.freshet.adsa.updates;

import org.jspecify.annotations.NullMarked;
