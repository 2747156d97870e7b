import type { HostName } from "../host";
import { PLUGIN_HOSTS, type PluginHost } from "./plugin-hosts";
import { SETTINGS_HOSTS, type SettingsHost } from "./settings-hosts";

export const INSTALLABLE: Readonly<Record<HostName, SettingsHost | PluginHost>> = {
  ...SETTINGS_HOSTS,
  ...PLUGIN_HOSTS,
};

export const isPluginHost = (host: SettingsHost | PluginHost): host is PluginHost => "bundle" in host;
