/** CSV, JSON Lines and copybook files, read as Freshet reads them everywhere else. */
@NullMarked
package dev.freshet.lazy.text;

import org.jspecify.annotations.NullMarked;
