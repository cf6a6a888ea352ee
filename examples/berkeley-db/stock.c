/* Keeps a shop's stock in Berkeley DB. Each line of input is a movement: an item, a change in its count, and its name. */
#define _DEFAULT_SOURCE

#include <db.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct item {
    int32_t id;
    int32_t on_hand;
    int32_t movements;
    char name[52];
};

static int move(DB *stock, struct item *item, int32_t change, const char *name)
{
    int32_t id = item->id;
    DBT key = {.data = &id, .size = sizeof id};
    DBT value = {.data = item, .size = sizeof *item, .ulen = sizeof *item, .flags = DB_DBT_USERMEM};
    int error = stock->get(stock, NULL, &key, &value, 0);
    if (error && error != DB_NOTFOUND)
        return error;
    item->on_hand += change;
    item->movements++;
    strncpy(item->name, name, sizeof item->name);
    value.size = sizeof *item;
    return stock->put(stock, NULL, &key, &value, 0);
}

int main(void)
{
    DB *stock;
    int id, change;
    char name[52];
    int error = db_create(&stock, NULL, 0);
    if (!error)
        error = stock->open(stock, NULL, "stock.db", NULL, DB_BTREE, DB_CREATE, 0660);
    while (!error && scanf("%d %d %51[^\n]", &id, &change, name) == 3) {
        struct item item = {.id = id};
        error = move(stock, &item, change, name);
        if (error)
            break;
    }
    if (!error)
        error = stock->close(stock, 0);
    if (error)
        fprintf(stderr, "stock: %s\n", db_strerror(error));
    return error != 0;
}
