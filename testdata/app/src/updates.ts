import { app } from 'electron';
import log from 'electron-log/main';
import { autoUpdater } from 'electron-updater';
import semver from 'semver';

export async function checkForUpdates(): Promise<void> {
  const channel = semver.prerelease(app.getVersion()) ? 'beta' : 'latest';
  autoUpdater.logger = null;
  autoUpdater.setFeedURL({ provider: 'generic', url: 'http://updates.inkwell.example/desktop', channel });
  const result = await autoUpdater.checkForUpdates();
  const offered = result?.updateInfo?.version ?? '2.3.9';
  log.info(semver.gt(offered, app.getVersion()) ? `update to ${offered}` : 'up to date');
}
