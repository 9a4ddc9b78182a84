#!/usr/bin/python3
"""Stands in for a Linux desktop's panel on the session bus, so a test can use an app's real tray and notifications.

Needs Debian's python3-dbus and python3-gi. display.ts starts it.

  desktop-shell serve              be the tray host and notification server; start it before the app
  desktop-shell menu               print the tray menu as JSON
  desktop-shell icon               print the tray icon's tooltip and a digest of its image as JSON
  desktop-shell click LABEL...     click a menu item; each LABEL is a substring, one per menu level
  desktop-shell notifications      print the open notifications as JSON
  desktop-shell press ID ACTION    press a notification's button by key or label ("default" is its body)
"""
import hashlib
import json
import re
import sys

import dbus
import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib

WATCHER, WATCHER_PATH = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
NOTIFY, NOTIFY_PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
MENU, CONTROL = "com.canonical.dbusmenu", "test.DesktopShell"


class TrayHost(dbus.service.Object):
    item = ("", "")

    @dbus.service.method(WATCHER, in_signature="s", sender_keyword="sender")
    def RegisterStatusNotifierItem(self, service, sender):
        self.item = (sender, service if service.startswith("/") else "/StatusNotifierItem")

    @dbus.service.method(dbus.PROPERTIES_IFACE, in_signature="ss", out_signature="v")
    def Get(self, _interface, name):
        return name == "IsStatusNotifierHostRegistered"

    @dbus.service.method(CONTROL, out_signature="ss")
    def Item(self):
        return self.item


class NotificationServer(dbus.service.Object):
    shown, last_id = {}, 0

    @dbus.service.method(NOTIFY, out_signature="as")
    def GetCapabilities(self):
        return ["actions", "body", "body-markup"]

    @dbus.service.method(NOTIFY, out_signature="ssss")
    def GetServerInformation(self):
        return "desktop-shell", "test", "1", "1.2"

    @dbus.service.method(NOTIFY, in_signature="susssasa{sv}i", out_signature="u")
    def Notify(self, _app, replaces, _icon, title, body, actions, _hints, _timeout):
        self.last_id += 1
        id = int(replaces) or self.last_id
        self.shown[id] = {"id": id, "title": title, "body": body, "actions": dict(zip(actions[::2], actions[1::2]))}
        return id

    @dbus.service.method(NOTIFY, in_signature="u")
    def CloseNotification(self, id):
        if self.shown.pop(id, None):
            self.NotificationClosed(id, 3)

    @dbus.service.signal(NOTIFY, signature="uu")
    def NotificationClosed(self, id, reason): ...

    @dbus.service.signal(NOTIFY, signature="us")
    def ActionInvoked(self, id, key): ...

    @dbus.service.method(CONTROL, out_signature="s")
    def List(self):
        return json.dumps(list(self.shown.values()))

    @dbus.service.method(CONTROL, in_signature="us")
    def Press(self, id, action):
        keys = [key for key, label in self.shown[id]["actions"].items() if action in (key, label)]
        if not keys:
            raise dbus.DBusException(f"notification {id} has no action {action!r}")
        self.ActionInvoked(id, keys[0])
        self.CloseNotification(id)


def tray_item(bus):
    owner, path = bus.get_object(WATCHER, WATCHER_PATH).Item(dbus_interface=CONTROL)
    if not owner:
        sys.exit("no app has put an icon in the tray")
    return owner, bus.get_object(owner, path).GetAll("org.kde.StatusNotifierItem", dbus_interface=dbus.PROPERTIES_IFACE)


def tray_menu(bus):
    owner, item = tray_item(bus)
    return dbus.Interface(bus.get_object(owner, item["Menu"]), MENU)


def tray_icon(bus):
    _, item = tray_item(bus)
    pixels = b"".join(bytes(image[2]) for image in item["IconPixmap"])
    return {"tooltip": item["ToolTip"][2], "image": hashlib.sha1(pixels).hexdigest() if pixels else None}


def shown_label(label):
    """A lone underscore marks the access key, and a doubled one is a real one."""
    return re.sub("_(.)", r"\1", label)


def read_items(menu):
    def read(node):
        id, props, children = node
        item = {"id": int(id), "label": shown_label(props.get("label", "-")), "enabled": bool(props.get("enabled", True))}
        if "toggle-state" in props:
            item["checked"] = props["toggle-state"] == 1
        return {**item, "items": [read(child) for child in children]}

    return read(menu.GetLayout(0, -1, dbus.Array([], "s"))[1])["items"]


def click(menu, labels):
    item = {"items": read_items(menu)}
    for label in labels:
        item = next((child for child in item["items"] if label in child["label"]), None) or sys.exit(f"no menu item {label!r}")
    menu.Event(item["id"], "clicked", dbus.Int32(0, variant_level=1), dbus.UInt32(0))


DBusGMainLoop(set_as_default=True)
match sys.argv[1:]:
    case ["serve"]:
        bus = dbus.SessionBus()
        held = [TrayHost(dbus.service.BusName(WATCHER, bus), WATCHER_PATH), NotificationServer(dbus.service.BusName(NOTIFY, bus), NOTIFY_PATH)]
        print("ready", flush=True)
        GLib.MainLoop().run()
    case ["menu"]:
        print(json.dumps(read_items(tray_menu(dbus.SessionBus()))))
    case ["icon"]:
        print(json.dumps(tray_icon(dbus.SessionBus())))
    case ["click", *labels] if labels:
        click(tray_menu(dbus.SessionBus()), labels)
    case ["notifications"]:
        print(dbus.SessionBus().get_object(NOTIFY, NOTIFY_PATH).List(dbus_interface=CONTROL))
    case ["press", id, action]:
        dbus.SessionBus().get_object(NOTIFY, NOTIFY_PATH).Press(dbus.UInt32(int(id)), action, dbus_interface=CONTROL)
    case _:
        sys.exit(__doc__)
