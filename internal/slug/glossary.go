package slug

import (
	"strings"
	"sync"
)

// longestEntry is the length in runes of the glossary's longest word.
const longestEntry = 10

// lookUp translates the longest word of the glossary that s starts with, and
// returns its length. The length is zero if there is none.
func lookUp(s []rune) (word string, length int) {
	for n := min(len(s), longestEntry); n > 0; n-- {
		if word, ok := glossary()[string(s[:n])]; ok {
			// Both ユーザ and ユーザー are written.
			return word, n + span(s[n:], func(r rune) bool { return r == 'ー' })
		}
	}
	return "", 0
}

var glossary = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for entry := range strings.FieldsSeq(entries) {
		japanese, english, _ := strings.Cut(entry, "=")
		words[japanese] = english
	}
	return words
})

// entries holds words that are common in requests, without a final ー.
const entries = `
追加=add 修正=fix 直し=fix 直す=fix 削除=delete 消し=delete 変更=change 更新=update 作成=create 作っ=create
作る=create 実装=implement 改善=improve 対応=support 導入=introduce 移行=migrate 置換=replace 置き換=replace
分割=split 統合=merge 整理=tidy 最適化=optimize 高速化=speedup 調査=investigate 確認=check 検証=verify
表示=show 非表示=hide 検索=search 登録=register 編集=edit 保存=save 取得=get 送信=send 受信=receive
読み込=load 書き込=write 出力=output 入力=input 変換=convert 生成=generate 計算=calculate 集計=aggregate
並び替=sort 絞り込=filter 選択=select 切り替=switch 共有=share 公開=publish 同期=sync 非同期=async
接続=connect 起動=start 終了=exit 再試行=retry 暗号化=encrypt 翻訳=translate 多言語=i18n 国際化=i18n
認証=auth 認可=authorization 権限=permission 設定=config 機能=feature 画面=screen 一覧=list 詳細=detail
管理=admin 通知=notification 履歴=history 決済=payment 支払=payment 請求=billing 注文=order 商品=product
在庫=stock 予約=booking 顧客=customer 会員=member 投稿=post 記事=article 画像=image 動画=video 日付=date
時刻=time 住所=address 名前=name 関数=function 変数=variable 型=type 例外=exception 不具合=bug 依存=deps
環境=env 性能=performance 脆弱性=vulnerability 制限=limit 自動=auto 仕様=spec 設計=design 警告=warning
日本語=japanese 英語=english 単体=unit 文字列=string 状態=state 監視=monitor 合計=total 電卓=calculator
ユーザ=user ログイン=login ログアウト=logout ログ=log パスワード=password アカウント=account トークン=token
セッション=session プロフィール=profile メール=mail メッセージ=message コメント=comment ページ=page
ページネーション=pagination ボタン=button フォーム=form メニュ=menu ヘッダ=header フッタ=footer タブ=tab
モーダル=modal ダイアログ=dialog ダッシュボード=dashboard レイアウト=layout デザイン=design テーマ=theme
ダーク=dark モード=mode コンポーネント=component テスト=test バグ=bug エラ=error バリデーション=validation
リファクタ=refactor リファクタリング=refactor レビュ=review ドキュメント=docs データ=data データベース=database
テーブル=table カラム=column スキーマ=schema クエリ=query インデックス=index マイグレーション=migration
キャッシュ=cache サーバ=server クライアント=client エンドポイント=endpoint リクエスト=request
レスポンス=response ファイル=file フォルダ=folder ディレクトリ=directory アップロード=upload
ダウンロード=download インポート=import エクスポート=export フィルタ=filter ソート=sort リスト=list タグ=tag
カテゴリ=category カート=cart タスク=task コマンド=command オプション=option フラグ=flag パーサ=parser
ビルド=build デプロイ=deploy リリース=release バージョン=version ライブラリ=library パッケージ=package
モジュール=module セキュリティ=security パフォーマンス=performance タイムアウト=timeout リトライ=retry
リセット=reset チェック=check サポート=support アプリ=app アプリケーション=app コード=code モデル=model
サービス=service イベント=event レポート=report グラフ=graph リンク=link メモリ=memory ハンドリング=handling
レコード=record
`
